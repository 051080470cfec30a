package dev.nlsql.example.internal.chat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FollowUpWordingTest {
    private static final FollowUpWording SHOP = new FollowUpWording(
            List.of("cities", "stores", "customers", "orders", "order_lines", "GiftCards", "Kunden", "revenue sales"));
    private static final List<String> EARLIER = List.of("revenue and orders by city in 2025");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "How many customers do we have?",
                "revenue by month",
                "customers",
                "top 5 stores by sales",
                "why did revenue fall last month?",
                "Thanks! Can you list the gift cards?",
                "For each city, show the number of stores",
                "How many orders came in this year?",
                "List every store with its city",
                "Which customers never came back, and what are their names?",
                "Which orders say 'leave those at the door'?",
                "income per region last year",
                "What is the price of an espresso?",
                "forecast customers",
                "monthly customers",
                "delete the orders"
            })
    void standsAlone(String line) {
        assertThat(SHOP.standsAlone(line, EARLIER)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "only Germany and Brazil",
                "by store",
                "for the Berlin stores",
                "and the customers?",
                "What about revenue in 2024?",
                "top 5 cities",
                "cancelled orders",
                "highest revenue first",
                "sort by revenue",
                "show in descending order",
                "I only want the Berlin stores",
                "remove the cancelled orders",
                "show the number of customers too",
                "Show stores instead",
                "Which of those cities have no customers?",
                "How many orders did they take?",
                "What was the revenue that year?",
                "Which city has the most?",
                "How many are there?",
                "What is the total for last year?",
                "why did it fall?",
                "that is wrong, revenue has no tax",
                "forecast revenue",
                "forecast by month",
                "plot by region",
                "forecast it by month",
                "plot the totals by month",
                "plot Germany by month",
                "Germany by month",
                "anomalies per region",
                "nur Kunden in Berlin",
                "只看德国",
                "?"
            })
    void followsUp(String line) {
        assertThat(SHOP.standsAlone(line, EARLIER)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "forecast revenue by month",
                "revenue by month",
                "Predict monthly sales",
                "plot profit over time",
                "any anomalies in revenue?",
                "Forecast the signups per week"
            })
    void aMeasureOverTimeStandsAloneThoughNoMetricNamesIt(String line) {
        assertThat(new FollowUpWording(List.of("customers", "orders")).standsAlone(line, List.of("orders in Berlin")))
                .isTrue();
    }
}
